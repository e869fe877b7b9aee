@import dev.candor.web.words.Badge
@param Badge badge
<span class="tag ${badge.tone().code()}" title="${badge.words()}">${badge.code()}</span>