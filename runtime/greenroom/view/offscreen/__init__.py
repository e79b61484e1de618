"""Drawing with no display, into pictures, contact sheets and videos."""
