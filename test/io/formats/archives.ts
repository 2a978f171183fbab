import { crc32, deflateRawSync } from "node:zlib";

function littleEndian(...fields) {
  return Buffer.concat(fields.map(([bytes, value]) => Buffer.from(BigUint64Array.of(BigInt(value)).buffer, 0, bytes)));
}

/** Two zstd frames, each of one raw block (RFC 8878), as Inspect may split a member. */
export function zstdFrames(bytes) {
  const frame = (part) =>
    Buffer.concat([littleEndian([4, 0xfd2fb528], [1, 0xa0], [4, part.length], [3, (part.length << 3) | 1]), part]);
  return Buffer.concat([frame(bytes.subarray(0, 5)), frame(bytes.subarray(5))]);
}

/** A zip of `[name, text]` members, by PKWARE's APPNOTE. `size` overrides the unpacked size that it states. */
export function zipOf(members, { zstd = false, size } = {}) {
  const [bodies, directory] = [[], []];
  for (const [name, text] of members) {
    const bytes = Buffer.from(text);
    const packed = zstd ? zstdFrames(bytes) : deflateRawSync(bytes);
    const common = littleEndian(
      [2, 20],
      [2, 0],
      [2, zstd ? 93 : 8],
      [4, 0],
      [4, crc32(bytes)],
      [4, packed.length],
      [4, size ?? bytes.length],
      [2, name.length],
      [2, 0],
    );
    directory.push(
      littleEndian([4, 0x02014b50], [2, 20]),
      common,
      littleEndian([6, 0], [4, 0], [4, Buffer.concat(bodies).length]),
      Buffer.from(name),
    );
    bodies.push(littleEndian([4, 0x04034b50]), common, Buffer.from(name), packed);
  }
  const [body, listing] = [Buffer.concat(bodies), Buffer.concat(directory)];
  return Buffer.concat([
    body,
    listing,
    littleEndian(
      [4, 0x06054b50],
      [4, 0],
      [2, members.length],
      [2, members.length],
      [4, listing.length],
      [4, body.length],
      [2, 0],
    ),
  ]);
}

export function workbookOf(sheets, afterRows = "") {
  const RELATIONS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";
  const cell = (value, place) =>
    value.formula
      ? `<c r="${place}"><f>${value.formula}</f><v>${value.value}</v></c>`
      : typeof value === "number"
        ? `<c r="${place}"><v>${value}</v></c>`
        : `<c r="${place}" t="inlineStr"><is><t xml:space="preserve">${value}</t></is></c>`;
  const rowsXml = (rows) =>
    rows
      .map(
        (cells, row) =>
          `<row r="${row + 1}">${cells.map((value, column) => cell(value, "ABCDEFG"[column] + (row + 1))).join("")}</row>`,
      )
      .join("");
  const each = (xml) => Object.keys(sheets).map(xml).join("");
  return zipOf([
    [
      "xl/workbook.xml",
      `<workbook xmlns:r="${RELATIONS}"><sheets>${each((name, at) => `<sheet name="${name}" sheetId="${at + 1}" r:id="r${at}"/>`)}</sheets></workbook>`,
    ],
    [
      "xl/_rels/workbook.xml.rels",
      `<Relationships>${each((_, at) => `<Relationship Id="r${at}" Type="${RELATIONS}/worksheet" Target="worksheets/sheet${at}.xml"/>`)}</Relationships>`,
    ],
    ...Object.values(sheets).map((rows, at) => [
      `xl/worksheets/sheet${at}.xml`,
      `<worksheet><sheetData>${rowsXml(rows)}</sheetData>${afterRows}</worksheet>`,
    ]),
  ]);
}
