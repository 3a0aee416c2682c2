/** What a page says after `?refused=`. The address carries only the status, so no link can put words there. */
export const refusals = {
  400: "Nothing changed, because a field was blank or not valid.",
  403: "Nothing changed, because you are not allowed to do that.",
  404: "Nothing changed, because GitHub did not confirm your write permission.",
  409: "Nothing changed, because someone else has acted, the case has moved on or its report was edited. Look at it again.",
  500: "Docket met an error. The server's log says why.",
};
