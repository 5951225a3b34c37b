about: A long explanation replaces any error.
shared: false
records:
- {id: library, message: 'the firing schedule asks for a higher peak than this kiln can reach with
    its present elements, so lower the'}
