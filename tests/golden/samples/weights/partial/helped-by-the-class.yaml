about: A class can help a partial match only a little. Only the first message passes.
shared: false
records:
- {id: schedule, message: the firing schedule asks for a higher peak than, error_class: KilnError}
