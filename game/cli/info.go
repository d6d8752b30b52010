package cli

import (
	"fmt"
	"runtime"
	"strconv"
	"strings"
)

func runConfig(in *invocation) error {
	opts, err := in.options()
	if err != nil {
		return err
	}
	object := map[string]any{"source": opts.Source}
	text := "// From " + opts.Source
	for name, value := range opts.Tokens() {
		if name == "ADMIN_PASSWORD" && value != "" {
			// As a token, a stand-in could be copied into a config.txt and become the password.
			object[name], text = "(not shown)", text+"\n// ADMIN_PASSWORD is set, and not shown."
			continue
		}
		object[name] = value
		text += "\n" + name + " = " + literal(value)
	}
	in.out.print(object, text)
	return nil
}

// literal writes a token's value so that config.txt would read it back.
func literal(value any) string {
	switch v := value.(type) {
	case string:
		return strconv.Quote(v)
	case []string:
		quoted := make([]string, max(len(v), 1))
		quoted[0] = `""`
		for i := range v {
			quoted[i] = strconv.Quote(v[i])
		}
		return strings.Join(quoted, ", ")
	case float64:
		return strconv.FormatFloat(v, 'f', -1, 64) + "s"
	}
	return fmt.Sprint(value)
}

func runVersion(in *invocation) error {
	opts, err := in.options()
	if err != nil {
		return err
	}
	platform := runtime.GOOS + "/" + runtime.GOARCH
	in.out.print(struct {
		Release  string `json:"release"`
		Protocol uint32 `json:"protocol"`
		Platform string `json:"platform"`
	}{release, opts.ProtocolVersion, platform}, fmt.Sprintf("Lanfall %s, protocol %d, %s", release, opts.ProtocolVersion, platform))
	return nil
}
