from reader.corpus.document import Skip
from reader.corpus.files import list_files
from reader.corpus.reading import read_file


def read(path, content=None, text_field=None):
    if content is not None:
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return [item for file in list_files([path]) for item in read_file(file, text_field)]


def reasons(items):
    return [item.reason for item in items if isinstance(item, Skip)]


def warc_record(url, payload, kind="response", content_type="application/http; msgtype=response"):
    head = (
        f"WARC/1.0\r\nWARC-Type: {kind}\r\nWARC-Target-URI: {url}\r\nWARC-Date: 2020-01-01T00:00:00Z\r\n"
        f"Content-Type: {content_type}\r\nContent-Length: {len(payload)}\r\n\r\n"
    )
    return head.encode() + payload + b"\r\n\r\n"


def response(url, body, *headers, status="200 OK"):
    head = "\r\n".join([f"HTTP/1.1 {status}", *(headers or ["Content-Type: text/html"]), "", ""])
    return warc_record(url, head.encode() + body)
