import type { MapMessage } from '../../history/conversation.ts';
import type { Json } from '../../history/formats/format.ts';

/** The conversation that a host is about to send to its model. */
export interface HostRequest {
  readonly messages: readonly Json[];
  readonly session?: string | undefined;
  /** How this agent calls the restore tool. Nothing, if it may not have one. */
  readonly restoreTool: string | undefined;
  /** Reads a message or, with `halves`, a half of one. */
  readonly mapMessage: MapMessage<Json>;
  /** For a host that keeps the model's turn and the results of its calls in one message. */
  readonly halves?: {
    split(message: Json): [turn: Json, results: Json];
    join(turn: Json, results: Json): Json;
  };
}

/** Takes a line of our plugin's, parsed. It throws for one of another shape. */
export type ReadRequest = (payload: unknown) => HostRequest;
