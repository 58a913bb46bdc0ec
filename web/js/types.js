// The answers of the routes in ibgamer/server, as far as the page reads them.

/**
 * @typedef {"running" | "stopping" | "done" | "stopped" | "failed"} JobState
 * @typedef {{seed: number, score: number, ended: string}} Score
 * @typedef {object} Progress
 * @property {string} stage
 * @property {number} stageBegan
 * @property {number} done
 * @property {number | null} total
 * @property {"games" | "steps"} unit
 * @property {number | null} secondsLeft
 * @property {Score[]} scores
 * @property {string[]} notices
 *
 * @typedef {object} Job
 * @property {string} id
 * @property {string} kind
 * @property {string} game
 * @property {Record<string, any>} order
 * @property {JobState} state
 * @property {number} began
 * @property {number | null} ended
 * @property {Progress} progress
 * @property {string | null} error
 * @property {Record<string, any> | null} report
 *
 * @typedef {{id: string, game: string, name: string}} WaitingRequest
 *
 * @typedef {object} Trainer
 * @property {string} provider
 * @property {string | null} model
 * @property {string | null} effort
 * @property {boolean} ready
 * @property {string | null} problem
 * @property {string[]} providers
 * @property {string[]} efforts
 * @property {string | null} [warning]
 */

/**
 * @typedef {{x: number, y: number}} Point
 * @typedef {{hold?: string[], press?: string[], click?: boolean | Point, advanceMs?: number}} Step
 * @typedef {{id: string, description: string, keys?: string[]}} Action
 * @typedef {object} Definition
 * @property {string} id
 * @property {string} name
 * @property {string} goal
 * @property {Step[]} [start]
 * @property {{label: string, expression?: string}} score
 * @property {{gameSeconds: number}} budgets
 * @property {string} [preferredEngine]
 * @property {{engine: string, live?: boolean}} [preferredConfig]
 *
 * @typedef {object} Card
 * @property {string} id
 * @property {string} name
 * @property {string} description
 * @property {string} source
 * @property {string} scoreLabel
 * @property {boolean} hasThumbnail
 * @property {boolean} offline
 * @property {number | null} activeVersion
 * @property {number | null} mean
 * @property {number | null} randomMean
 * @property {string[]} ready
 *
 * @typedef {{mean: number, scores: number[]}} Scores
 * @typedef {Scores & {gameSeconds: number, test?: Scores, random?: Scores, realtime?: Scores, fresh?: Scores}} Results
 * @typedef {object} Version
 * @property {number} version
 * @property {boolean} active
 * @property {string} origin
 * @property {string} createdAt
 * @property {string | null} note
 * @property {boolean} liveOnly
 * @property {number | null} [parent]
 * @property {Results | null} [results]
 *
 * @typedef {object} Extras
 * @property {Definition} definition
 * @property {Version[]} versions
 * @property {string[]} folders
 * @property {{engine: string, live: boolean, version: number | null}[]} clocks
 * @property {Record<string, Record<string, string | null>>} obstacles by version, then by engine
 * @property {Record<string, {student?: Scores, reference?: Scores, bytes: number}>} students
 * @property {boolean} builtIn
 * @property {boolean} canTune
 * @property {Record<"added" | "trained" | "taught" | "playable", boolean>} checklist
 * @typedef {Card & Extras} Game
 */

/**
 * @typedef {object} Decision
 * @property {number} number
 * @property {number} gameMs
 * @property {number | null} action an index into the actions
 * @property {number[] | null} probabilities
 * @property {number} tookMs
 * @property {boolean} byPerson
 *
 * @typedef {object} PlayStatus
 * @property {Job} job
 * @property {number} now
 * @property {{name: string, began: number}[]} phases
 * @property {boolean} paused
 * @property {boolean} still whether the pause has taken effect
 * @property {boolean} takenOver
 * @property {number} gameMs
 * @property {number} score
 * @property {Action[]} actions
 * @property {Decision[]} decisions
 * @property {string | null} state the last decision's, as JSON
 *
 * @typedef {object} Run
 * @property {string} id
 * @property {string} [error] instead of all that follows
 * @property {string} at
 * @property {boolean} hasVideo
 * @property {string | null} finding
 * @property {number} seed
 * @property {string} engine
 * @property {number | null} version
 * @property {string} clock
 * @property {number} score
 * @property {string} ended
 * @property {number} gameMs
 *
 * @typedef {object} Draft
 * @property {string} id
 * @property {string} target
 * @property {Job} probing
 * @property {Job | null} reading
 * @property {Record<string, any> | null} report
 * @property {Definition | null} definition
 * @property {string[]} problems
 */

export {};
