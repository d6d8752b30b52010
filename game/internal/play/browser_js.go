package play

// canHost is false in a browser. It is a constant so that the linker leaves most of the server out there.
const canHost = false

type site struct{}

func (*Hosted) serveSite(Options) {}
func (*Hosted) closeSite()        {}

func (*Hosted) stayAwake() (stop func()) { return func() {} }

// Pages lists the addresses of the server's page.
func (*Hosted) Pages() []string { return nil }
