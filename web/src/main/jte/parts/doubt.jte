@import dev.candor.web.visit.FilterDoubt
@import dev.candor.web.visit.Visit
@import dev.candor.web.words.Text
@param Visit visit
@param String otherwise
${FilterDoubt.of(visit).map(Text::sentence).orElse(otherwise)}