"""buzz finds what is heating up in Chinese and English news, communities and hot lists."""
