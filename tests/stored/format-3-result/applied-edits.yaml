# A record. Write new edits in a file of your own.
- add: Locked out
  examples:
  - I forgot my password
- move_conversation:
  - c0
  to: r1
