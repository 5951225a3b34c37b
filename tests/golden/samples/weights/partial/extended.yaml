about: A message may be up to twice as long as its template. Only the first message passes.
shared: false
records:
- {id: schedule, message: the firing schedule asks for a higher peak than this kiln can}
