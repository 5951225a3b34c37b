about: A rewording must keep most of the message. Only the first message passes.
shared: false
records:
- {id: schedule, message: the firing schedule asks for a higher peak than this kiln can reach with
    its}
