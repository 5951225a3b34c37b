about: Each link of a wrapped Go error gets its own record, and the innermost is the cause.
shared: false
records:
  - {id: start, message: "cannot start the firing: {err}", places: [{path: main.go}]}
  - {id: invalid, message: schedule is invalid, places: [{path: code.example/kiln/errors.go}]}
  - {id: ramp, message: "ramp {n}: {err}", places: [{path: code.example/kiln/ramp.go}]}
  - {id: rate, message: rate too high, places: [{path: code.example/kiln/rate.go}]}
