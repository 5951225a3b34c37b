about: A long message is a cause, even if it also points elsewhere.
shared: false
records:
- {id: explains, message: 'The burner could not be lit, because the safety interlock is open until
    both doors have been latched and the fan has run for a minute. Check the logs if this goes on.'}
