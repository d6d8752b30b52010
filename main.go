// Lanfall is a 3D arena shooter for LAN parties. Run "lanfall help" for its commands.
package main

import (
	"embed"
	"os"

	"github.com/lanfall-game/lanfall/game/cli"
)

//go:embed config.txt
var builtInConfig []byte

// source is what a host compiles the game for browsers from. The clone may have
// been edited since this executable was built, and browsers must get its rules.
//
//go:embed LICENSE go.mod go.sum assets entities game/internal net
var source embed.FS

func main() { os.Exit(cli.Main(builtInConfig, source, os.Args[1:])) }
