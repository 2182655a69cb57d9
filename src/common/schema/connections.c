/* The fields of each type of connection. */
#include "common/schema/shapes.h"

#define PORT_FIELD(number)                                                                         \
    {                                                                                              \
        "port", FIELD_INTEGER, "The server's port.", .fallback = (number), .least = 1,             \
                                                     .most = 65535, .is_address = true             \
    }

static const Shape database_fields = {
    .fields = FIELDS(
        {"host", FIELD_TEXT, "The server's name or address.", .required = true, .is_address = true},
        {"database", FIELD_TEXT, "The database to open."},
        {"schema", FIELD_TEXT, "The schema of table names that give none."},
        {"user", FIELD_TEXT, "The database user. For imports, one that can only read."},
        {"password", FIELD_SECRET, "That user's password."},
        {"tls", FIELD_CHOICE, "Encrypt and verify the certificate, only encrypt, or neither.",
         .choices = CHOICES("verify", "trust", "none"), .fallback = "verify", .is_address = true},
        {"ca_cert", FIELD_TEXT, "The PEM certificate of the authority to verify against.",
         .is_address = true, .editor = "multiline"}),
};

#define DATABASE(shape, type, its_title, its_base, ...)                                            \
    {                                                                                              \
        .name = (shape), .tag_value = (type), .title = (its_title), .base = (its_base),            \
        .fields = FIELDS(__VA_ARGS__)                                                              \
    }

static const Shape odbc_fields = {
    .base = &database_fields,
    .fields = FIELDS({"options", FIELD_TEXT, "More keywords for the driver's connection string.",
                      FIELD_MAP, .is_address = true}),
};

#define DRIVER_FIELD                                                                               \
    {                                                                                              \
        "driver", FIELD_TEXT, "The ODBC driver's name; by default that of the vendor's.",          \
            .is_address = true                                                                     \
    }

static const Shape postgresql_connection = DATABASE(
    "PostgresqlConnection", "postgresql", "PostgreSQL", &database_fields, PORT_FIELD("5432"));
static const Shape mysql_connection =
    DATABASE("MysqlConnection", "mysql", "MySQL", &database_fields, PORT_FIELD("3306"));
static const Shape mariadb_connection =
    DATABASE("MariadbConnection", "mariadb", "MariaDB", &database_fields, PORT_FIELD("3306"));
static const Shape clickhouse_connection =
    DATABASE("ClickhouseConnection", "clickhouse", "ClickHouse", &database_fields,
             {"port", FIELD_INTEGER, "The server's port: by default 8443, or 8123 with no TLS.",
              .least = 1, .most = 65535, .is_address = true});
static const Shape trino_connection =
    DATABASE("TrinoConnection", "trino", "Trino", &database_fields,
             {"port", FIELD_INTEGER, "The server's port: by default 8443, or 8080 with no TLS.",
              .least = 1, .most = 65535, .is_address = true});
static const Shape oracle_connection = DATABASE("OracleConnection", "oracle", "Oracle",
                                                &odbc_fields, PORT_FIELD("1521"), DRIVER_FIELD);
static const Shape sqlserver_connection = DATABASE("SqlserverConnection", "sqlserver", "SQL Server",
                                                   &odbc_fields, PORT_FIELD("1433"), DRIVER_FIELD);
static const Shape snowflake_connection = DATABASE(
    "SnowflakeConnection", "snowflake", "Snowflake", &odbc_fields, PORT_FIELD("443"), DRIVER_FIELD,
    {"warehouse", FIELD_TEXT, "The warehouse to compute in; by default the user's."},
    {"role", FIELD_TEXT, "The role to act in; by default the user's."});
static const Shape odbc_connection =
    DATABASE("OdbcConnection", "odbc", "Other database (ODBC)", &odbc_fields, PORT_FIELD(NULL),
             {"driver", FIELD_TEXT, "The ODBC driver's name, as odbcinst.ini has it.",
              .required = true, .is_address = true});

static const Shape local_connection = {
    .name = "LocalConnection",
    .tag_value = "local",
    .title = "Local folder",
    .fields = FIELDS({"root", FIELD_TEXT, "The absolute path of a folder on Millrace's machine.",
                      .required = true, .is_address = true}),
};

static const Shape https_fields = {
    .fields =
        FIELDS({"tls", FIELD_CHOICE, "For https: verify the certificate, or only encrypt.",
                .choices = CHOICES("verify", "trust"), .fallback = "verify", .is_address = true},
               {"ca_cert", FIELD_TEXT, "The PEM certificate of the authority to verify against.",
                .is_address = true, .editor = "multiline"}),
};

static const Shape s3_connection = {
    .name = "S3Connection",
    .tag_value = "s3",
    .title = "S3",
    .base = &https_fields,
    .fields = FIELDS(
        {"endpoint", FIELD_TEXT, "The server's URL; by default Amazon's.", .is_address = true},
        {"region", FIELD_TEXT, "The bucket's region.", .fallback = "us-east-1"},
        {"bucket", FIELD_TEXT, "The bucket of sources and outputs that name none."},
        {"access_key", FIELD_TEXT, "The access key's id. Without it, requests are anonymous."},
        {"secret_key", FIELD_SECRET, "That key's secret."},
        {"session_token", FIELD_SECRET, "The token of a temporary key."},
        {"addressing", FIELD_CHOICE,
         "Where URLs have the bucket; by default in the host at Amazon, else in the path.",
         .choices = CHOICES("path", "host"), .is_address = true}),
};

static const Shape sftp_connection = {
    .name = "SftpConnection",
    .tag_value = "sftp",
    .title = "SFTP",
    .fields = FIELDS(
        {"host", FIELD_TEXT, "The server's name or address.", .required = true, .is_address = true},
        PORT_FIELD("22"), {"user", FIELD_TEXT, "The user to log in as.", .required = true},
        {"password", FIELD_SECRET, "That user's password."},
        {"private_key", FIELD_SECRET, "Or that user's key, in OpenSSH's or PEM form.",
         .editor = "multiline"},
        {"passphrase", FIELD_SECRET, "The key's passphrase, if it has one."},
        {"host_key", FIELD_TEXT, "The server's public key or its fingerprint. A test shows it.",
         .is_address = true, .editor = "host_key"}),
};

static const Shape sharepoint_connection = {
    .name = "SharepointConnection",
    .tag_value = "sharepoint",
    .title = "SharePoint",
    .fields =
        FIELDS({"site", FIELD_TEXT, "The site, such as https://example.sharepoint.com/sites/Sales.",
                .required = true, .is_address = true},
               {"library", FIELD_TEXT, "The document library; by default the site's own."},
               {"tenant", FIELD_TEXT, "The directory's id or domain.", .required = true,
                .is_address = true},
               {"client_id", FIELD_TEXT, "The id of an application that may read the site.",
                .required = true},
               {"client_secret", FIELD_SECRET, "That application's secret."},
               {"login_url", FIELD_TEXT, "Where to sign in; it differs in a national cloud.",
                .fallback = "https://login.microsoftonline.com", .is_address = true},
               {"graph_url", FIELD_TEXT, "Microsoft Graph; it differs in a national cloud.",
                .fallback = "https://graph.microsoft.com", .is_address = true}),
};

static const Shape http_connection = {
    .name = "HttpConnection",
    .tag_value = "http",
    .title = "Web API",
    .base = &https_fields,
    .fields = FIELDS(
        {"url", FIELD_TEXT, "The API's base, such as https://api.example.com/v2.", .required = true,
         .is_address = true},
        {"auth", FIELD_CHOICE, "How to sign in.", .fallback = "none",
         .choices = CHOICES("none", "header", "bearer", "basic", "oauth2")},
        {"header", FIELD_TEXT, "For header: its name, such as X-API-Key.", .is_address = true},
        {"token", FIELD_SECRET, "For header and bearer: the key or token."},
        {"user", FIELD_TEXT, "For basic: the user."},
        {"password", FIELD_SECRET, "For basic: that user's password."},
        {"token_url", FIELD_TEXT, "For oauth2: where to get a token.", .is_address = true},
        {"client_id", FIELD_TEXT, "For oauth2: the client."},
        {"client_secret", FIELD_SECRET, "For oauth2: that client's secret."},
        {"scope", FIELD_TEXT, "For oauth2: the scopes to ask for, with spaces between."}),
};

static const Shape smtp_connection = {
    .name = "SmtpConnection",
    .tag_value = "smtp",
    .title = "Email (SMTP)",
    .fields = FIELDS(
        {"host", FIELD_TEXT, "The server's name or address.", .required = true, .is_address = true},
        PORT_FIELD("587"),
        {"tls", FIELD_CHOICE, "Encrypt and verify the certificate, only encrypt, or neither.",
         .choices = CHOICES("verify", "trust", "none"), .fallback = "verify", .is_address = true},
        {"starttls", FIELD_BOOLEAN, "Encrypt after the greeting; by default on any port but 465.",
         .is_address = true},
        {"ca_cert", FIELD_TEXT, "The PEM certificate of the authority to verify against.",
         .is_address = true, .editor = "multiline"},
        {"user", FIELD_TEXT, "The user to sign in as, if the server asks for one."},
        {"password", FIELD_SECRET, "That user's password."},
        {"from", FIELD_TEXT, "The sender, such as Reports <reports@example.com>.",
         .required = true},
        {"allowed_domains", FIELD_TEXT, "If any are given, mail goes to these domains alone.",
         FIELD_LIST}),
};

static const Shape llm_connection = {
    .name = "LlmConnection",
    .tag_value = "llm",
    .title = "Language model",
    .base = &https_fields,
    .fields = FIELDS(
        {"url", FIELD_TEXT, "An OpenAI-compatible API's base, such as http://localhost:11434/v1.",
         .required = true, .is_address = true},
        {"model", FIELD_TEXT, "The model's name there. It must be able to call tools.",
         .required = true},
        {"api_key", FIELD_SECRET, "The key, if the API asks for one."},
        {"descriptions_only", FIELD_BOOLEAN,
         "Send the model names and descriptions, and never rows.", .fallback = "false"}),
};

const Shape connection_type_shape = {
    .name = "Connection",
    .tag_value = "connection",
    .title = "Connection",
    .tag = "type",
    .variants = VARIANTS(
        &postgresql_connection, &mysql_connection, &mariadb_connection, &clickhouse_connection,
        &trino_connection, &oracle_connection, &sqlserver_connection, &snowflake_connection,
        &odbc_connection, &local_connection, &s3_connection, &sftp_connection,
        &sharepoint_connection, &http_connection, &smtp_connection, &llm_connection),
};
