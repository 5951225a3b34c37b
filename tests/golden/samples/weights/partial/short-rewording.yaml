about: Each letter that the template lacks takes from the evidence. Only the first message passes.
shared: false
records:
- {id: schedule, message: the firing schedule asks for a higher peak than}
