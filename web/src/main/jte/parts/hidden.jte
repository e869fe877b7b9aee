@import dev.candor.web.words.Link
@import java.util.Map
@param Link query
@for(Map.Entry<String, String> parameter : query.parameters().entrySet())
  <input type="hidden" name="${parameter.getKey()}" value="${parameter.getValue()}">
@endfor
