//! The verbs that subjects start with. Each list is sorted.

/// Words that are verbs wherever a name or a sentence starts with them.
#[rustfmt::skip]
pub const SURE: &[&str] = &[
    "abort", "accept", "adapt", "add", "adjust", "adopt", "advertise", "align", "allow", "amend",
    "announce", "append", "apply", "assign", "attach", "authenticate", "automate", "avoid", "await",
    "bail", "bake", "bind", "bring", "broaden", "bump", "calculate", "cancel", "carry", "catch",
    "choose", "clamp", "clarify", "classify", "clean", "coalesce", "coerce", "collapse", "collect",
    "combine", "compare", "compile", "compress", "compute", "configure", "connect", "consider",
    "consolidate", "consume", "continue", "convert", "correct", "cover", "create", "deactivate",
    "debounce", "declare", "decode", "decouple", "decrease", "dedupe", "deduplicate", "defer",
    "define", "delegate", "delete", "deny", "deprecate", "derive", "describe", "detach", "detect",
    "determine", "disable", "disallow", "discard", "disconnect", "discover", "dismiss", "dispose",
    "distinguish", "downgrade", "drain", "drop", "echo", "eliminate", "embed", "emit", "enable", "encode",
    "encrypt", "enforce", "enhance", "enrich", "ensure", "escape", "evaluate", "evict", "exclude",
    "execute", "exempt", "expand", "expire", "explain", "expose", "extend", "extract", "fail",
    "fall", "find", "fix", "flatten", "flush", "follow", "forbid", "forget", "gather", "generate",
    "give", "handle", "harden", "hide", "hoist", "honor", "honour", "hydrate", "identify", "ignore",
    "implement", "improve", "include", "increase", "infer", "inherit", "inject", "insert",
    "inspect", "integrate", "introduce", "invalidate", "invoke", "isolate", "keep", "leave", "let",
    "lift", "lower", "make", "mention", "migrate", "modify", "move", "narrow", "normalise",
    "notify", "obey", "obtain", "omit", "optimise", "overwrite", "parse", "persist", "pick",
    "populate", "prefer", "prefill", "prepare", "prepend", "preserve", "prevent", "propagate",
    "protect", "provide", "prune", "publish", "put", "quarantine", "raise", "reap", "rebuild",
    "recompute", "reconcile", "reconnect", "recover", "recreate", "redact", "reduce", "refactor",
    "refuse", "regenerate", "register", "reject", "relax", "relocate", "remember", "remove",
    "rename", "reorder", "repair", "replace", "require", "resend", "resolve", "respect", "restore",
    "restrict", "restructure", "retain", "rethrow", "retire", "retrieve", "retry", "reuse",
    "revamp", "revert", "revise", "revoke", "rework", "rewrite", "rotate", "satisfy", "save",
    "select", "send", "serve", "shorten", "show", "shrink", "silence", "simplify", "skip",
    "specify", "stop", "strip", "submit", "suppress", "swallow", "take", "tell", "terminate",
    "throttle", "throw", "tidy", "tighten", "tolerate", "translate", "treat", "trim", "truncate",
    "try", "unblock", "unhide", "unify", "unlock", "unmount", "unpin", "unregister", "unset",
    "unwrap", "upgrade", "use", "validate", "verify", "wait", "warn", "widen", "wrap", "write",
    "yield",
];

/// Words that are as often nouns: `cache key` names a thing, and `cache the key` is an order.
#[rustfmt::skip]
pub const ALSO_NOUNS: &[&str] = &[
    "backfill", "batch", "block", "bound", "bridge", "build", "bypass", "cache", "call", "cap",
    "capture", "change", "check", "clear", "clone", "close", "copy", "count", "default", "delay",
    "dispatch", "display", "document", "download", "exit", "export", "fallback", "fetch", "filter",
    "force", "format", "forward", "gate", "get", "guard", "highlight", "import", "inline",
    "install", "limit", "list", "load", "lock", "log", "map", "mark", "mask", "match", "merge",
    "mirror", "mount", "open", "output", "override", "pass", "patch", "pin", "preload", "print",
    "process", "queue", "quote", "read", "record", "redirect", "refresh", "release", "reload",
    "render", "replay", "report", "reset", "restart", "resume", "return", "route", "run", "scan",
    "scope", "set", "share", "sort", "split", "start", "store", "stream", "support", "surface",
    "switch", "sync", "track", "transform", "trigger", "update", "upload", "wire", "work",
];

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_lists_are_sorted() {
        assert!(SURE.is_sorted() && ALSO_NOUNS.is_sorted());
    }
}
