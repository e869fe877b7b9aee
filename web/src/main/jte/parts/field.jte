@import dev.candor.web.visit.Visit
@param Visit visit
@param String name
@param String label
@param String hint = null
<label class="${hint == null ? null : "wide"}">${label}<input type="search" name="${name}" value="${visit.parameter(name)}" placeholder="${hint}" maxlength="253" autocomplete="off"></label>
