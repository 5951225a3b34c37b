about: A hint shares about three words with the message. Only the first message passes.
shared: false
records:
- {id: schedule, message: the firing schedule asks for a higher peak than this kiln can}
