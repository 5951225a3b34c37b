about: A record is found by its code alone.
shared: false
records:
- {id: coded, message: the peak temperature was never reached, code: KLN-0042}
