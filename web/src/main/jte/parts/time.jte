@import dev.candor.web.words.Text
@import java.time.Instant
@param Instant at
<time datetime="${Text.exact(at)}" title="${Text.exact(at)}">${Text.relative(at)}</time>