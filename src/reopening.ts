export interface Connection {
  readonly broken: boolean;
  close(): void;
}

/** Something that opens on first use, and opens again on the next use after it has failed or broken. */
export class Reopening<T> {
  private opening: Promise<T> | undefined;
  private connection: Connection | undefined;

  constructor(
    private readonly open: () => Promise<T>,
    private readonly connectionOf: (opened: T) => Connection,
  ) {}

  get(): Promise<T> {
    if (this.connection?.broken) this.close();
    if (this.opening) return this.opening;
    const opening = this.open();
    this.opening = opening;
    opening.then(
      (opened) => {
        if (this.opening === opening) this.connection = this.connectionOf(opened);
        else this.connectionOf(opened).close();
      },
      () => {
        if (this.opening === opening) this.opening = undefined;
      },
    );
    return opening;
  }

  close(): void {
    this.connection?.close();
    this.connection = undefined;
    this.opening = undefined;
  }
}
