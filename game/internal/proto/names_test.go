package proto_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/lanfall-game/lanfall/game/internal/proto"
)

var honestNames = []string{
	"Mira", "Mila", "Lia", "Ila", "Zoë", "Zoe", "Nguyễn", "Женя", "Ελένη", "李明", "さくら", "민준", "दीपक", "नमस्ते", "फ़ैज़ाँ",
	"สวัสดี", "น้ำผึ้ง", "Dana שלום", "محمَّد", "علی\u200cرضا", "ශ්\u200dරී", "ကျော်", "བསྒྲུབས", "ស្រីពៅ",
	"Ace ❤\ufe0f", "👩🏽\u200d🚀", "🏳\ufe0f\u200d🌈",
}

func TestHonestNamesStayAsTyped(t *testing.T) {
	for i, name := range honestNames {
		assert.Equal(t, name, uniqueName(proto.CleanName(name), honestNames[:i]))
	}
}

func TestLookAlikeNamesAreNumbered(t *testing.T) {
	for name, fakes := range map[string][]string{
		"Mira":   {"MIRA", "mira", "Mira\ufe0f", "Mira\u2800", "Mir\u0430", "\u041cira", "Mi\u200dra", "Mi\u034fra", "Ｍｉｒａ", "𝐌𝐢𝐫𝐚"},
		"Bill":   {"BILL", "BiII", "Bi11"},
		"Server": {"S\u0435rver"},
		"李明":     {"李\u200d明", "李\U000E0100明"},
		"A B":    {"A \ufe0f B", "A\u2800B"},
	} {
		for _, fake := range fakes {
			fake = proto.CleanName(fake)
			assert.True(t, proto.SameName(name, fake), "%+q", fake)
			assert.Equal(t, fake+" (2)", uniqueName(fake, []string{name}), "%+q", fake)
		}
	}
	assert.Equal(t, "Mir\u0430 (3)", uniqueName("Mir\u0430", []string{"Mira", "Mira (2)"}))
	assert.Equal(t, "server (2)", uniqueName("server", nil))
	long := strings.Repeat("x", proto.MaxName)
	assert.Equal(t, long[4:]+" (2)", uniqueName(long, []string{long}))
}

func TestANameThatDrawsNothingIsPlayer(t *testing.T) {
	for _, blank := range []string{"\u2800", "\u3164", "\u200d", "\ufe0f", "\U0001D159 \u2800", "\u115f\u1160"} {
		assert.Equal(t, "Player", proto.CleanName(blank), "%+q", blank)
	}
	assert.Equal(t, "ก้้", proto.CleanName("ก"+strings.Repeat("\u0e49", 15)), "marks cannot be stacked into a tower")
}

func uniqueName(name string, taken []string) string {
	var set proto.NameSet
	for _, other := range taken {
		set.Add(other)
	}
	return set.Unique(name)
}
