about: A frame's class tells two files of one name apart, and its jar names the artifact.
shared: false
records:
  - {id: oven, message: the door is still open, places: [{package: "com.acme:oven", path: com/acme/oven/Door.java, line: 12}]}
  - {id: kiln, message: the door is still open, places: [{package: "com.acme.kiln:kiln-core", path: com/acme/kiln/Door.java, line: 12, age: 1}]}
