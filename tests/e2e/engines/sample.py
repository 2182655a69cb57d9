"""The sample, with its flows moved to an engine."""

FLOWS = {
    "Clean sales": "sales",
    "Revenue": "revenue",
    "Margin": "margin",
    "Top products": "top_products",
}
DOCUMENT_FIELDS = ("kind", "path", "nodes", "params")


def load_sample(server):
    """The folder `Sample`, and the rows that DuckDB made of each flow's datasource."""
    server.admin.cli("demo", "--no-serve")
    sample = server.new_folder()
    sample.path = "Sample"
    return sample, results(sample)


def results(sample):
    """A digest of each datasource's rows in their stored order, and its columns."""
    digest = "SELECT count(*), md5(string_agg(each::VARCHAR, '' ORDER BY place)) FROM "
    return {
        name: (
            sample.types(name),
            sample.rows(
                f"{digest}(SELECT each, row_number() OVER () AS place FROM {name} AS each)"
            ),
        )
        for name in FLOWS.values()
    }


def document(sample, name):
    item = sample.item(name)
    return {field: item[field] for field in DOCUMENT_FIELDS if item.get(field)}
