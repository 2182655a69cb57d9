# What make-data-folder.sh adds to the sample. No host here exists, and none of this is started.
{kind: connection, path: Other/postgresql, type: postgresql, host: db.invalid, user: a, password: b}
---
{kind: connection, path: Other/mysql, type: mysql, host: db.invalid}
---
{kind: connection, path: Other/mariadb, type: mariadb, host: db.invalid}
---
{kind: connection, path: Other/clickhouse, type: clickhouse, host: db.invalid}
---
{kind: connection, path: Other/trino, type: trino, host: db.invalid}
---
{kind: connection, path: Other/oracle, type: oracle, host: db.invalid}
---
{kind: connection, path: Other/sqlserver, type: sqlserver, host: db.invalid}
---
{kind: connection, path: Other/snowflake, type: snowflake, host: db.invalid}
---
{kind: connection, path: Other/odbc, type: odbc, host: db.invalid, driver: Some driver}
---
{kind: connection, path: Other/local, type: local, root: /srv/reports}
---
{kind: connection, path: Other/s3, type: s3, endpoint: "https://s3.invalid", bucket: reports}
---
{kind: connection, path: Other/sftp, type: sftp, host: sftp.invalid, user: a, password: b}
---
{kind: connection, path: Other/http, type: http, url: "https://api.invalid", auth: bearer, token: b}
---
{kind: connection, path: Other/smtp, type: smtp, host: mail.invalid, from: millrace@example.com}
---
{kind: connection, path: Other/llm, type: llm, url: "https://model.invalid/v1", model: a}
---
kind: connection
path: Other/sharepoint
type: sharepoint
site: https://sharepoint.invalid/sites/finance
tenant: a
client_id: a
client_secret: b
---
kind: datasource
path: Other/invoices
source: {type: database, connection: Other/postgresql, table: invoices}
---
kind: datasource
path: Other/statements
source: {type: files, connection: Other/sftp, glob: "*.csv"}
---
kind: datasource
path: Other/rates
source: {type: api, connection: Other/http, path: /rates}
---
kind: datasource
path: Other/reviews
source: {type: written, columns: [{name: id, type: BIGINT}, {name: stars, type: INTEGER}]}
contract: [{rule: not_null, column: id}]
---
kind: script
path: Other/Copy reviews
environment: plain
code: |
  import millrace
  millrace.write("{{ write('copy') }}", millrace.query("FROM {{ ref('reviews') }}"))
---
{kind: sql_script, path: Other/Count reviews, sql: SELECT count(*) AS n FROM reviews, target: Other/counted}
---
{kind: sql_script, path: Other/Failing, sql: SELECT error('On purpose') AS n, target: Other/never}
---
kind: flow
path: Other/Deliver reviews
production_engine: Other/trino
nodes:
  - {id: reviews, op: source, datasource: Other/reviews}
  - {id: table, op: output, to: {type: table, connection: Other/postgresql, table: a, mode: append}}
  - {id: file, op: output, to: {type: file, connection: Other/s3, path: "reviews_{today}.csv"}}
  - id: mail
    op: output
    to: {type: email, connection: Other/smtp, recipients: [sales@example.com], subject: Reviews}
---
kind: flow
path: Other/Show invoices
nodes:
  - {id: invoices, op: source, connection: Other/postgresql, table: invoices}
  - {id: view, op: output, to: {type: view, connection: Other/postgresql, view: shown}}
---
kind: flow
path: Other/Large invoices
engine: Other/postgresql
params:
  least: {default: 1000, type: "DECIMAL(12,2)", description: The smallest total that counts.}
nodes:
  - {id: invoices, op: source, connection: Other/postgresql, table: invoices}
  - {id: large, op: filter, where: total >= $least}
  - {id: out, op: output, to: {type: datasource, datasource: Other/large_invoices, overwrite: true}}
---
kind: flow
path: Other/Half done
unfinished: true
nodes:
  - {id: reviews, op: source, datasource: Other/reviews}
  - {id: kept, op: filter}
---
kind: flow_group
path: Other/Monthly
schedule:
  cron: 0 6 1 * *
  paused: true
  notify: {connection: Other/smtp, recipients: [ops@example.com]}
steps:
  - [{run: Other/Deliver reviews}]
  - - pushmail:
        connection: Other/smtp
        recipients: [sales@example.com]
        subject: Reviews
        datasources: [Other/reviews]
