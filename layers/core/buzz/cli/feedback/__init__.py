"""The commands by which a reader follows, mutes, weighs and corrects stories."""
