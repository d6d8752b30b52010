package replays

// Unknown names what the file has and this release does not.
func (r *Replay) Unknown() []string { return r.stored.Unknown }
