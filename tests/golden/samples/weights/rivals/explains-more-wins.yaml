about: Of two rewordings, explained letters are weighed against missing ones.
shared: false
records:
- {id: rival, message: 'the firing schedule asks for a higher peak than this kiln can reach with its
    present elements, so lower Please'}
- {id: varied, message: 'the firing schedule asks for a higher peak than this kiln can reach with
    its present elements, so lower the final Please contact Morning Support quoting ticket alpha bravo
    charlie delta echo foxtrot golf hotel india juliet kilo lima'}
