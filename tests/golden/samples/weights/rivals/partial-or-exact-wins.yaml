about: A rewording is weighed against an exact match of a part.
shared: false
records:
- {id: rival, message: 'the firing schedule asks for a higher peak than this kiln can reach with its
    present elements,'}
- {id: varied, message: 'firing schedule asks for a higher peak than this kiln can reach with its
    present elements, so lower the final cone, Please contact Morning'}
