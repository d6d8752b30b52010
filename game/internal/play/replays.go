package play

import (
	"path/filepath"

	"github.com/lanfall-game/lanfall/game/internal/client"
	"github.com/lanfall-game/lanfall/game/internal/proto"
	"github.com/lanfall-game/lanfall/net/replay"
)

// ReplayFolder is the user's, whether or not matches are recorded into it.
func (o *Options) ReplayFolder() replay.Folder {
	return replay.Folder{Dir: o.Replays, Limit: int64(o.ReplayFolderMB) * 1e6}
}

// recordInto is where this program's servers record.
func (o *Options) recordInto() replay.Folder {
	if !o.RecordReplays {
		return replay.Folder{}
	}
	return o.ReplayFolder()
}

// withReplay adds the path of the replay to the entry of a match that this program's server has ended.
func withReplay(entry proto.LogEntry, folder string) proto.LogEntry {
	if entry.Result != nil && entry.Result.Replay != "" {
		entry.Replay = filepath.Join(folder, entry.Result.Replay)
	}
	return entry
}

// FetchReplay asks the host for the replay of a finished match; see the Frame's Replays.
func (m *Match) FetchReplay(round uint64) {
	m.withClient(func(c *client.Client) { c.FetchReplay(round) })
}

// Study starts or stops the reports for the network panel. A spectator names whose sight to show.
func (m *Match) Study(on bool, viewer int) {
	m.withClient(func(c *client.Client) { c.Study(on, viewer) })
}

// ForgetShots clears the network panel's last shot and hit rates.
func (m *Match) ForgetShots() { m.withClient((*client.Client).ForgetShots) }
