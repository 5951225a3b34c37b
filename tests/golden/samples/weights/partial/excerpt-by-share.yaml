about: An excerpt must be a fair share of its template. Only the first message passes.
shared: false
records:
- {id: schedule, message: 'the firing schedule asks for a higher peak than this kiln can reach with
    its present elements, so lower the final cone, or replace the worn'}
