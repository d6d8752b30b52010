// Lanfall is a 3D arena shooter for LAN parties. Run "lanfall help" for its commands.
package main

import (
	_ "embed"
	"os"

	"github.com/lanfall-game/lanfall/game/cli"
)

//go:embed config.txt
var builtInConfig []byte

func main() { os.Exit(cli.Main(builtInConfig, os.Args[1:])) }
