about: A long shared text must be most of the template or of the message. Only the first message passes.
shared: false
records:
- {id: schedule, message: 'the firing schedule asks for a higher peak than this kiln can reach with
    its present elements, so lower the final cone, or replace the worn coils before loading another
    batch of stoneware and porcelain pieces from the drying racks near the window'}
