// The parts of an outcome, and the words in which a reply says that it is not settled.
import type { OutcomeKind, OutcomePiece } from '../contract.ts';
import { anyOf } from '../signals/patterns.ts';

/** A short stretch of a reply that may belong to its outcome. */
export interface Candidate extends Omit<OutcomePiece, 'isSure'> {
  /** From 0 to 1. */
  readonly weight: number;
  /** It is a sentence about the call, and so the reason if that failed. */
  readonly isMessage?: boolean | undefined;
}

export type Judgement = Pick<Candidate, 'kind' | 'weight' | 'verdict' | 'isMessage'>;

export const as = (kind: OutcomeKind, weight: number, verdict?: Candidate['verdict']): Judgement => ({
  kind,
  weight,
  verdict,
});

/** From `sure` on, a piece may take an outcome past its usual size. Under `least` it is none, and in a job's output under `ofJob`. */
export const WEIGHT = { sure: 0.7, ofJob: 0.45, least: 0.12 };

export const SAYS_UNKNOWN = /\b(?:outcome|result|status|state) (?:is )?(?:unknown|uncertain)/;

/** The caller stopped waiting or lost the line, so the call may have taken effect. */
export const CUT_OFF = anyOf(
  [
    /(?<![a-z]-|--|\w)(?:read|gateway|request|socket)?[ _]?time[d]?[ _-]?out(?:error|exception)?\b(?![=:] ?\d| \d| of \w+ is)/, // Read timed out
    /\b(?:ETIMEDOUT|ECONNRESET|EPIPE)\b|deadline[ _]?exceeded|max attempts exceeded/, // context deadline exceeded
    /\bconnection\b.{0,60}\b(?:lost|reset|closed unexpectedly|closed by|aborted|broken|terminated)/, // connection reset by peer
    /\b(?:lost|closed the) connection|has gone away|socket hang up|broken pipe|empty reply|unexpected eof/, // socket hang up
    /\bremote ?(?:end )?(?:disconnected|closed|hung up)/, // the remote end hung up unexpectedly
    /\bmay (?:still|have been|or may not)\b/, // it may have been applied
    SAYS_UNKNOWN, // the outcome is unknown
  ],
  'i',
);

/** A status that will change. */
export const UNSETTLED_STATUS = anyOf(
  [
    /^[a-z_ -]{3,}(?<!warn|miss|fail|noth|str|^pass|exist|trial|^bill|^shipp|sett)ing$/, // provisioning
    /pending|queued|waiting|in[_ -]?(?:progress|transit|process|review|flight)|unknown|indeterminate/, // pending_build
    /^(?:accepted|submitted|received|(?:not[_ -]?)?started|initiated|requested|held|on[_ ]?hold|unpaid|deferred)$/, // accepted
    /^(?:requires?|needs)[_ -]|[_ -](?:required|needed)$|^redirect|review$/, // requires_action
  ],
  'i',
);

/** The same in a sentence. */
export const UNSETTLED_PHRASE = anyOf(
  [
    /\b(?:is|are|been|was|status|state|now|still):? (?:still )?(?:pending|queued|processing|being \w+|in[ _]progress)/, // The job is queued
    /\bin the background\b|\basynchronously\b|\bstill (?:running|waiting|\w+ing\.{3})/, // It goes on in the background
    /\b(?:pending|awaiting|waiting for) (?:your )?(?:approval|review|confirmation)/, // Payment pending your review
    /\b(?:request|operation|job|build|task|deployment)\b.{0,60}\b(?:queued|issued|submitted|in progress|initiated)\b/, // Create request issued for db
  ],
  'i',
);

export const ADVICE = anyOf([
  /(?:^\W{0,6}|[.!;:,] )(?:[Pp]lease |(?:Do not|Don't|Never) \w|[Tt]ry again|Retry |Consider |(?:Re-?run|Run|Use|Try|Check|Poll|Visit|Contact) )/, // Do not retry
  /\b[Tt]o [a-z]+\b.{0,60}\b(?:run|use|visit|call)\b|\b[Yy]ou (?:must|need to|can|should)\b/, // To see its state, run x
]);
