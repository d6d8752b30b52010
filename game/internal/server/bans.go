package server

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"net/netip"
	"slices"
	"strconv"
	"strings"
	"sync"
	"text/tabwriter"
	"time"

	"github.com/lanfall-game/lanfall/game/internal/proto"
	"github.com/lanfall-game/lanfall/game/internal/userdata/settings"
	"github.com/lanfall-game/lanfall/net/session"
	"github.com/lanfall-game/lanfall/net/wire"
)

const (
	banFormat = 1
	// maxBans is the limit of package session. One more lifts the oldest.
	maxBans        = 1024
	maxBanFileSize = 1 << 20
)

// A Ban keeps a person's identity and address out.
type Ban struct {
	Name string `json:"name"`
	session.Ban
	Since time.Time `json:"since"`
}

func wireBan(c *wire.Codec, b *Ban) {
	addr, since := b.Addr.AsSlice(), max(b.Since.Unix(), 0)
	c.String(&b.Name, 4*proto.MaxName)
	c.Array(b.Identity[:])
	c.Bytes(&addr, 16)
	wire.Bits(c, &since, 36)
	if c.Reading() {
		b.Addr, _ = netip.AddrFromSlice(addr)
		b.Name, b.Since = proto.CleanName(b.Name), time.Unix(max(since, 0), 0).UTC()
	}
}

// A BanFile keeps bans from one run of a server to the next. With no Path it keeps nothing.
type BanFile struct{ Path string }

type banDocument struct {
	Version int   `json:"version"`
	Bans    []Ban `json:"bans"`
}

// Load returns the bans, oldest first. The file need not exist.
func (f BanFile) Load() ([]Ban, error) {
	data, err := settings.ReadText(f.Path, maxBanFileSize)
	if f.Path == "" || errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	var bans []Ban
	if err == nil {
		bans, err = parseBans(data)
	}
	if err != nil {
		return nil, fmt.Errorf("%s cannot be read: %w", f.Path, err)
	}
	return bans, nil
}

func parseBans(data []byte) ([]Ban, error) {
	var doc banDocument
	err := json.Unmarshal(data, &doc)
	switch {
	case doc.Version > banFormat:
		return nil, fmt.Errorf("a newer release wrote it, in format %d; use that release, or move the file away", doc.Version)
	case err != nil:
		return nil, fmt.Errorf("it is damaged (%w); mend it or move it away", err)
	case doc.Version < 1:
		return nil, errors.New(`it has no "version": 1; mend it or move it away`)
	case len(doc.Bans) > maxBans:
		return nil, fmt.Errorf("it has %d bans; keep to %d", len(doc.Bans), maxBans)
	}
	for i := range doc.Bans {
		b := &doc.Bans[i]
		b.Name, b.Addr = proto.CleanName(b.Name), b.Addr.Unmap()
	}
	return doc.Bans, nil
}

// banFileMu keeps two changes in this program from undoing each other.
var banFileMu sync.Mutex

// update adds and removes bans. It reads the file first, because another server
// may share it, and leaves alone a file that it cannot read.
func (f BanFile) update(added, lifted []Ban) error {
	if f.Path == "" {
		return nil
	}
	banFileMu.Lock()
	defer banFileMu.Unlock()
	bans, err := f.Load()
	if err != nil {
		return err
	}
	data, err := json.MarshalIndent(banDocument{banFormat, changeBans(bans, added, lifted)}, "", "  ")
	if err != nil {
		return err
	}
	return settings.WriteFile(f.Path, append(data, '\n'))
}

func changeBans(bans, added, lifted []Ban) []Ban {
	gone := map[session.Ban]bool{}
	for _, b := range slices.Concat(added, lifted) {
		gone[b.Ban] = true
	}
	bans = append(slices.DeleteFunc(append([]Ban{}, bans...), func(b Ban) bool { return gone[b.Ban] }), added...)
	return bans[max(len(bans)-maxBans, 0):]
}

// bans are those in force on this server.
type bans struct {
	*Server
	list []Ban
}

func (b *bans) set(list []Ban) {
	b.list = list
	keptOut := make([]session.Ban, len(list))
	for i := range list {
		keptOut[i] = list[i].Ban
	}
	b.Net.SetBans(keptOut)
}

// add bans a person who is connected.
func (b *bans) add(m *member) Ban {
	ban := Ban{m.Name, session.Ban{Identity: m.Identity(), Addr: m.Addr().Addr()}, b.Net.Now().UTC().Truncate(time.Second)}
	b.Net.Ban(m.Player, "")
	b.set(changeBans(b.list, []Ban{ban}, nil))
	b.handover.checkpoint()
	return ban
}

// inherit takes over an earlier host's bans, and keeps them on this machine too.
func (b *bans) inherit(list []Ban) {
	b.set(list)
	if len(list) == 0 {
		return
	}
	b.Net.Background(func() func() {
		err := b.options.Bans.update(list, nil)
		return func() {
			if err != nil {
				remote{b.Server}.record("", "The bans will not outlive this match: "+err.Error())
			}
		}
	})
}

// lift removes one ban. It must not be called with the mutex held.
func (b *bans) lift(who string) (text string, err error) {
	var ban Ban
	b.Net.Do(func() { ban, err = b.find(who) })
	if err != nil {
		return "", err
	}
	if err := b.options.Bans.update(nil, []Ban{ban}); err != nil {
		return "", fmt.Errorf("the ban stays: %w", err)
	}
	b.Net.Do(func() { b.set(changeBans(b.list, nil, []Ban{ban})) })
	return ban.Name + " may join again.", nil
}

func (b *bans) find(who string) (Ban, error) {
	number, marked := strings.CutPrefix(who, "#")
	var found []Ban
	for i, ban := range b.list {
		if number == strconv.Itoa(i) && marked {
			return ban, nil
		}
		if number == strconv.Itoa(i) || strings.EqualFold(ban.Name, who) || ban.Addr.String() == who {
			found = append(found, ban)
		}
	}
	switch len(found) {
	case 0:
		return Ban{}, fmt.Errorf("no ban is for %.40q; give a name, an address, or a number from bans as in #0", who)
	case 1:
		return found[0], nil
	}
	return Ban{}, fmt.Errorf("%d bans fit %.40q; give a number from bans, as in #0", len(found), who)
}

// String is the list as a table.
func (b *bans) String() string {
	if len(b.list) == 0 {
		return "Nobody is banned."
	}
	var text strings.Builder
	table := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "#\tADDRESS\tSINCE\tNAME")
	for i, ban := range b.list {
		addr := "-"
		if ban.Addr.IsValid() {
			addr = ban.Addr.String()
		}
		fmt.Fprintf(table, "%d\t%s\t%s\t%s\n", i, addr, ban.Since.Local().Format("2006-01-02 15:04"), ban.Name)
	}
	table.Flush()
	return strings.TrimSpace(text.String())
}
