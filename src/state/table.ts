const CHUNK = 64;

/** An immutable list of rows with a look-up by id. Replacing a row copies one chunk, not 10,000 rows. */
export interface Table<Row> {
  readonly positions: ReadonlyMap<string, number>;
  readonly chunks: readonly (readonly Row[])[];
}

export function createTable<Row extends { id: string }>(rows: readonly Row[]): Table<Row> {
  const chunks: Row[][] = [];
  for (let start = 0; start < rows.length; start += CHUNK) chunks.push(rows.slice(start, start + CHUNK));
  return { positions: new Map(rows.map(({ id }, position) => [id, position])), chunks };
}

export function getRowAt<Row>({ chunks }: Table<Row>, position: number): Row | undefined {
  return chunks[Math.floor(position / CHUNK)]?.[position % CHUNK];
}

export function findRow<Row>(table: Table<Row>, id: string): Row | undefined {
  return getRowAt(table, table.positions.get(id) ?? -1);
}

export function replaceRow<Row>({ positions, chunks }: Table<Row>, position: number, row: Row): Table<Row> {
  const index = Math.floor(position / CHUNK);
  return { positions, chunks: chunks.with(index, (chunks[index] ?? []).with(position % CHUNK, row)) };
}

export function listRows<Row>({ chunks }: Table<Row>): Row[] {
  return chunks.flat();
}
