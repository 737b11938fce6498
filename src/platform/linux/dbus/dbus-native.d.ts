// The parts of dbus-native that cwu loads. They come without types, and its main entry brings a broker and an XML parser.

declare module 'dbus-native/lib/handshake' {
  import type { Duplex } from 'node:stream';
  export default function authenticate(
    stream: Duplex,
    options: { authMethods: string[] },
    done: (error: Error | null) => void,
  ): void;
}

declare module 'dbus-native/lib/marshall' {
  export default function marshall(signature: string, values: unknown[]): Buffer;
}

declare module 'dbus-native/lib/message' {
  export function unmarshall(bytes: Buffer): {
    type: number;
    replySerial?: number;
    errorName?: string;
    signature?: string;
    body?: unknown[];
  };
}
