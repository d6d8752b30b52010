package ui

// A page is a screen of the menus. Only the top one is shown, and gets the input.
type page interface{ show(*app) }

// A pageStack holds the open screens, which lie over the match or else over the main menu.
type pageStack struct{ pages []page }

func (s *pageStack) push(p page) { s.pages = append(s.pages, p) }

func (s *pageStack) pop() {
	if p, ok := s.top().(interface{ close() }); ok {
		p.close()
	}
	s.pages = s.pages[:len(s.pages)-1]
}

// top is the page that is shown, or nil.
func (s *pageStack) top() page {
	if len(s.pages) == 0 {
		return nil
	}
	return s.pages[len(s.pages)-1]
}
