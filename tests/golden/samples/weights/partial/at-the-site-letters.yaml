about: With the right frame, a few shared words are enough. Only the first message passes.
shared: false
records:
- {id: schedule, message: a fan is up but it is far too slow to air the room}
