about: With no frame or banner to go by, the release pinned as deployed wins over the newest.
options: {deployed: {kiln: "1.0"}}
records:
  - id: cone
    message: cone {n} melts before this glaze does
    places:
      - {release: "2.0", line: 70}
      - {release: "1.0", line: 55, age: 1}
