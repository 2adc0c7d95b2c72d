# For Debian's package postgresql-doc-15, a third templated site.
categories:
  command: {nouns: any}
relations:
  purpose:
    domain: command
    range: text
    seeds:
      - [CREATE TABLE, define a new table]
      - [DROP INDEX, remove an index]
      - [COMMIT, commit the current transaction]
      - [DELETE, delete rows of a table]
