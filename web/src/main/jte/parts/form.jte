@import dev.candor.web.visit.Visit
@import gg.jte.Content
@param Visit visit
@param String action
@param String back = null
@param Content body
<form method="post" action="${action}">
  <input type="hidden" name="guard" value="${visit.guard()}">
  <input type="hidden" name="back" value="${back == null ? visit.here().toString() : back}">
  ${body}
</form>
