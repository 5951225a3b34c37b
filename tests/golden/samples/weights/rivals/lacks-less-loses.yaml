about: Of two rewordings, a few missing letters count against one.
shared: false
records:
- {id: rival, message: 'the firing schedule asks for a higher peak than this kiln can reach with its
    present elements, so lower the final Please'}
- {id: varied, message: 'the firing schedule asks for a higher peak than this kiln can reach with
    its present elements, so lower the final cone, Please contact Morning Support quoting ticket alpha
    bravo charlie delta'}
