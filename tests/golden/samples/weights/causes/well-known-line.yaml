about: A well-known error line comes before an earlier unknown one.
shared: false
records:
- {id: peak, message: the peak temperature was never reached}
