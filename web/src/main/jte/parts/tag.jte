@import dev.candor.web.words.Term
@param Term term
<span class="tag ${term.tone().code()}" title="${term.words()}">${term.code()}</span>