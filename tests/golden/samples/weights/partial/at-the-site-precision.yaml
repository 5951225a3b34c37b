about: With the right frame, the template must still explain a fair part. Only the first message passes.
shared: false
records:
- {id: schedule, message: the firing schedule asks for a higher peak than this}
