"""Reads and writes users' files safely.

`checks` refuses bad inputs; `text` decodes bytes.
`yaml_reader`, `json_version` and `npz` read versioned formats.
`stored_array` puts an array in a cached record.
`atomic` never leaves half a file; `outputs` never replaces one that is the user's.
`printable` makes a name from a file safe to show.
"""
